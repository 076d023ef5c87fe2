"""Search for browsers that send only vectors."""

from fastapi import APIRouter

router = APIRouter()
