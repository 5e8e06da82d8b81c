"""Party from a speech: the methods of "Text Classifiers for Political Ideologies", and more."""
