"""The live device, and the proofs and challenges that come of it."""
