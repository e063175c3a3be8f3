from skipgram.translator.network import unpack_matrices as unpack_matrices
