"""REST and gRPC calls to the real server, where it is installed."""

import json
import shutil
import socket
import subprocess
import time
import urllib.request

import grpc
import numpy as np
import pytest
from tensorflow_serving.apis import predict_pb2, prediction_service_pb2_grpc

import tf_nli
from tests.checkpoints import SENTENCES
from tf_nli.backend import tf

SERVER = shutil.which("tensorflow_model_server")
pytestmark = pytest.mark.skipif(not SERVER, reason="tensorflow_model_server is not on PATH")

PAIRS = {"premise": SENTENCES[:3], "hypothesis": SENTENCES[3:6]}
HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture(scope="module", params=[False, True], ids=["plain", "batching"])
def server(request, tiny_model, tmp_path_factory):
    model, folder = tf_nli.load(tiny_model), tmp_path_factory.mktemp("served") / "tiny"
    model.export(folder, queries=SENTENCES[0], batching=request.param)
    settings = folder / "models.config"
    settings.write_text(settings.read_text().replace("/models/tiny", str(folder)))
    rpc, rest = free_port(), free_port()
    flags = [f"--port={rpc}", f"--rest_api_port={rest}", f"--model_config_file={settings}"]
    if request.param:
        flags += ["--enable_batching=true", f"--batching_parameters_file={folder}/batching.config"]
    url = f"http://127.0.0.1:{rest}/v1/models/tiny"
    with subprocess.Popen([SERVER, *flags]) as process:
        try:
            for _ in range(120):
                assert process.poll() is None, "the server stopped"
                try:
                    if b"AVAILABLE" in HTTP.open(url).read():
                        break
                except OSError:
                    pass
                time.sleep(0.5)
            yield model, url, f"127.0.0.1:{rpc}"
        finally:
            process.kill()


def test_rest(server):
    model, url, _ = server

    def call(**body):
        return json.load(HTTP.open(f"{url}:predict", json.dumps(body).encode()))["outputs"]

    expected = model.predict(*PAIRS.values())
    np.testing.assert_allclose(call(inputs=PAIRS)["probabilities"], expected, atol=1e-4)
    review = ". ".join(SENTENCES[:5])
    found = call(signature_name="answer", inputs={"text": [review]})
    assert found["evidence"] == [model.index([review]).query(SENTENCES[0]).evidence().tolist()]


def test_grpc(server):
    model, _, address = server
    request = predict_pb2.PredictRequest(
        model_spec={"name": "tiny"},
        inputs={name: tf.make_tensor_proto(texts) for name, texts in PAIRS.items()},
    )
    with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        reply = prediction_service_pb2_grpc.PredictionServiceStub(channel).Predict(request, 30)
    found = tf.make_ndarray(reply.outputs["probabilities"])
    np.testing.assert_allclose(found, model.predict(*PAIRS.values()), atol=1e-4)
