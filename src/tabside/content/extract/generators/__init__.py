"""Turns the source files of site generators into the Markdown that a visitor would see."""
