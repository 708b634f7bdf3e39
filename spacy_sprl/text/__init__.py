"""Text as the networks read it: sentences, words, word pieces and windows."""
