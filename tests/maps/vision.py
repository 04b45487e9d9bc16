"""Cameras and rays as vision code has them, in plain NumPy."""

import numpy as np

SIZE = (160, 120)
K = np.array([[210.0, 0, 66.25], [0, 170, 71.5], [0, 0, 1]])
FLIP = np.diag([1.0, -1, -1, 1])


def pose_at(eye, target=(0, 0, 0), up=(0.2, 1, 0.1)):
    """Camera to world, in OpenCV's axes."""
    forward = np.subtract(target, eye) / np.linalg.norm(np.subtract(target, eye))
    right = np.cross(forward, up) / np.linalg.norm(np.cross(forward, up))
    return np.vstack([np.c_[right, np.cross(forward, right), forward, eye], [0, 0, 0, 1]])


def text(numbers):
    return ",".join(repr(float(number)) for number in np.ravel(numbers))


def flags(pose, k=K):
    return ["--size", "{}x{}".format(*SIZE), "--intrinsics", text(k), "--pose", text(pose)]


def project(xyz, pose, k=K, parallel=False):
    """With the centre of the top left pixel at 0, 0."""
    local = (xyz - pose[:3, 3]) @ pose[:3, :3]
    return local[:, :2] / (1 if parallel else local[:, 2:]) @ k[:2, :2].T + k[:2, 2]


def rays(pose, k=K, parallel=False):
    """Origins and directions for each pixel; a direction advances the depth by 1."""
    u, v = np.meshgrid(*map(np.arange, SIZE))
    flat = np.stack([u, v, np.ones_like(u)], -1) @ np.linalg.inv(k).T
    if parallel:
        return flat * [1, 1, 0] @ pose[:3, :3].T + pose[:3, 3], np.broadcast_to(pose[:3, 2], flat.shape)
    return np.broadcast_to(pose[:3, 3], flat.shape), flat @ pose[:3, :3].T


def cast(triangles, origins, directions, keep=lambda points: True):
    """Moeller and Trumbore. Gives each pixel's depth and triangle (or -1), and whether its ray grazes an edge."""
    depth, nearest = np.full(origins.shape[:2], np.inf), np.full(origins.shape[:2], -1)
    grazes = np.zeros(depth.shape, bool)
    for index, (a, b, c) in enumerate(triangles):
        p, q = np.cross(directions, c - a), np.cross(origins - a, b - a)
        with np.errstate(all="ignore"):
            scale = 1 / (p @ (b - a))
            u, v, t = ((origins - a) * p).sum(-1) * scale, (directions * q).sum(-1) * scale, q @ (c - a) * scale
            inside = np.minimum(np.minimum(u, v), 1 - u - v)
            hit = (inside >= 0) & (t > 0) & (t < depth) & keep(origins + t[..., None] * directions)
        grazes |= (abs(inside) < 1e-5) & (t > 0)
        depth[hit], nearest[hit] = t[hit], index
    return np.where(nearest < 0, 0, depth), nearest, grazes
