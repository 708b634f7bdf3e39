"""Exported networks, and the sessions that run them without torch."""

import os

# On import, ONNX Runtime would write a device id under ~/.cache and start a reporting thread. Only this stops both.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
