"""Rehearsing a program, running it, and putting right what went wrong."""
