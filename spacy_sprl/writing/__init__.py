"""Results in each output format, and the safe way to their destination."""
