"""The textbook perceptrons, exactly."""
