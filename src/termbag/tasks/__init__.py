"""The questions that people build matrices for. Each task has the defaults that suit it."""
