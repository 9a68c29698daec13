"""What the Python tests share: finding and running programs, and the text-test format."""
