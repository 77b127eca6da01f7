"""Exact engines. Each answers one question: is there a sequence of at most K flips?"""
