"""The networks. Each is a Thinc model over plain arrays, run by torch for training or by ONNX Runtime once exported."""
