"""Replies to a question from a site: understand, retrieve, judge, reply."""
