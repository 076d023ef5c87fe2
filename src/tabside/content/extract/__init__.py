"""Turns HTML, Markdown, text and PDF files into pages of headed sections."""
