"""The vectors at work: searching documents and classifying them, in one language or across two."""

from skipgram.documents.classifier import Classifier, Prediction, load_classifier
from skipgram.documents.examples import Scores
from skipgram.documents.index import Index
from skipgram.documents.training import train_classifier

__all__ = ["Classifier", "Index", "Prediction", "Scores", "load_classifier", "train_classifier"]
