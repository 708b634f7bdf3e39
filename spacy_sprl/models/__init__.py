"""The networks, each written once in torch. Only `batches` can be imported without the train extra."""
