"""The Scoreboard and Judges pages."""
