"""What runs the networks: OpenVINO, or ONNX Runtime on a system for which that is not built."""

from typing import TYPE_CHECKING

from station.errors import ModelError

__all__ = ["MOONSHINE_PARTS", "Network"]

try:
    from station.networks.moonshine_openvino import PARTS as MOONSHINE_PARTS
    from station.networks.runtime import Network
except ImportError as cause:
    if not TYPE_CHECKING:  # The two runtimes have one interface, and no common type.
        try:
            from station.networks.moonshine_onnx import PARTS as MOONSHINE_PARTS
            from station.networks.onnx_runtime import Network
        except ImportError as error:
            raise ModelError(
                f"The models need OpenVINO, which cannot be loaded ({cause}), or else ONNX "
                "Runtime: `pip install onnxruntime onnx`."
            ) from error
