"""Relations on a Doc: the object, its storage, and the way to and from records."""
