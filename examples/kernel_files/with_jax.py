"""rowbench run --kernel with_jax.py: on the GPU if JAX finds one, and else on the CPU."""

from functools import partial

import jax
import jax.numpy as jnp

import rowbench


@rowbench.implements("scan/inclusive_sum", types=["i32", "f32"], arrays="jax")
@partial(jax.jit, static_argnames="axis")
def jax_cumsum(x: jax.Array, axis: int) -> jax.Array:
    return jnp.cumsum(x, axis)


@rowbench.implements("transform_reduce/sum", types=["f32"], arrays="jax")
@partial(jax.jit, static_argnames="axis")
def jax_sum(x: jax.Array, axis: int) -> jax.Array:
    return jnp.sum(x, axis)
