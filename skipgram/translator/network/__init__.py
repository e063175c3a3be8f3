"""The neural translator: a GRU encoder and decoder, its training and its decoding."""
