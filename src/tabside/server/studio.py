"""Serves Studio."""

from fastapi import APIRouter

router = APIRouter()
