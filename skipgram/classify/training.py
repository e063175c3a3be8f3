from skipgram.classify import train_classifier as train_classifier
