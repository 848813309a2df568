"""The gRPC client of docs/serving.md, against a stand-in server whose replies exceed 4 MiB."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import numpy as np
from tensorflow_serving.apis import predict_pb2, prediction_service_pb2_grpc

from tf_nli.backend import tf

DOC = Path(__file__).parents[2] / "docs/serving.md"


class Service(prediction_service_pb2_grpc.PredictionServiceServicer):
    def __init__(self):
        self.sizes = []

    def Predict(self, request, context):
        inputs = {name: tf.make_ndarray(value) for name, value in request.inputs.items()}
        self.sizes.append({name: len(value) for name, value in inputs.items()})
        texts = inputs.get("text", [b""])
        outputs = {"fingerprint": texts, "embedding": np.ones((len(texts), 5000), np.float32)}
        return predict_pb2.PredictResponse(
            outputs={name: tf.make_tensor_proto(value) for name, value in outputs.items()}
        )


def test_the_documented_client_splits_a_large_job(monkeypatch):
    monkeypatch.setenv("no_grpc_proxy", "127.0.0.1")
    server, service = grpc.server(ThreadPoolExecutor(1)), Service()
    prediction_service_pb2_grpc.add_PredictionServiceServicer_to_server(service, server)
    port = server.add_insecure_port("127.0.0.1:0")
    (code,) = re.findall(r"```python\n(.*?)```", DOC.read_text("utf-8"), re.S)
    assert code.count("127.0.0.1:8500") == 1
    client, texts = {}, [b"%d" % number for number in range(300)]
    server.start()
    try:
        exec(code.replace("127.0.0.1:8500", f"127.0.0.1:{port}"), client)
        reply = client["call"]("query", text=texts, hypothesis=["a", "b"])
    finally:
        server.stop(None)
    assert reply["fingerprint"].tolist() == texts
    assert service.sizes[-2:] == [{"text": 256, "hypothesis": 2}, {"text": 44, "hypothesis": 2}]
