"""Each way in which spaCy copies or saves a Doc."""

import copy
import pickle

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab


def through_docbin(doc, **options):
    return next(DocBin().from_bytes(DocBin(docs=[doc], **options).to_bytes()).get_docs(Vocab()))


COPIES = {
    "bytes": lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "copy": Doc.copy,
    "deepcopy": copy.deepcopy,
    "JSON": lambda doc: Doc(Vocab()).from_json(doc.to_json()),
    "DocBin": lambda doc: through_docbin(doc, store_user_data=True),
    "plain DocBin": through_docbin,
    "from_docs": lambda doc: Doc.from_docs([doc]),
    "plain DocBin, from_docs": lambda doc: Doc.from_docs([through_docbin(doc)]),
    "from_docs, plain DocBin": lambda doc: through_docbin(Doc.from_docs([doc])),
    "as_doc": lambda doc: doc[:].as_doc(copy_user_data=True),
}
