from skipgram.search import Index as Index
