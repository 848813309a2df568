"""The Keras layers that heads are made of. The encoders' layers, beside them, are not public.

>>> from tf_nli.backend import keras
>>> u, v = keras.Input((384,)), keras.Input((384,))
>>> Thresholds()(BilinearDot()(Merge()([u, v]))).shape
(None, 3)
"""

from tf_nli.layers.bilinear import BilinearDot
from tf_nli.layers.generalized_convolution import GeneralizedConvolution
from tf_nli.layers.merge import Merge
from tf_nli.layers.standardize import Standardize
from tf_nli.layers.thresholds import Thresholds

__all__ = ["BilinearDot", "GeneralizedConvolution", "Merge", "Standardize", "Thresholds"]
