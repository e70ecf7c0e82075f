from personal.models.beliefs import Belief, Block
from personal.models.declarations import Declaration
from personal.models.form_submissions import FormSubmission
from personal.models.meaning import Embedding, Neighbour, SettledPair
from personal.models.observations import Observation
from personal.models.people import Person
from personal.models.plans import Plan, PrunedUse
from personal.models.receipts import ModelReceipt
from personal.models.sign_in_codes import SignInCode
from personal.models.sources import Permission, Source
from personal.models.typed import TypedSentence

__all__ = [
    "Belief",
    "Block",
    "Declaration",
    "Embedding",
    "FormSubmission",
    "ModelReceipt",
    "Neighbour",
    "Observation",
    "Permission",
    "Person",
    "Plan",
    "PrunedUse",
    "SettledPair",
    "SignInCode",
    "Source",
    "TypedSentence",
]
