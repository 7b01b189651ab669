"""Questions that lean on the ones before. Each is rewritten to stand alone, and then asked."""
