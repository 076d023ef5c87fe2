"""Serves the Actions module."""

from fastapi import APIRouter

router = APIRouter()
