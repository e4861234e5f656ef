"""The store, labels and the queue."""
