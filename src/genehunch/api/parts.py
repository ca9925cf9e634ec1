"""The options that each public function takes. The command and the page read them here too."""

from genehunch import study
from genehunch.evaluation.protocol import Comparison, Protocol
from genehunch.parallel import Workers
from genehunch.query.request import (
    Data,
    Known,
    Output,
    Scoring,
    Sets,
    Significance,
    Suspects,
    Training,
    Tuning,
)

STUDIES = study.kinds()
_SHARED = (*STUDIES, Suspects, Scoring, Tuning)
EXPLAINED = (Known, *_SHARED, Data)
SINGLE = (Known, *_SHARED, Significance, Output, Data)
BATCH = (Sets, *_SHARED, Output, Data, Workers)
COHORT = (Known, *_SHARED, Output, Data, Workers)
EVALUATION = (Comparison, Protocol, Tuning, Data, Workers)
TRAINING = (Training, Tuning)
