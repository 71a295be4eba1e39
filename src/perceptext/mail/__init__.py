"""Mail to features, the learning store and the pass-through filter."""
