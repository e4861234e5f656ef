"""What agents and judges leave behind: frozen models and their readers."""
