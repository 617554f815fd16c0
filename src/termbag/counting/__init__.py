"""From streams of term ids to term statistics and rows of counts."""
