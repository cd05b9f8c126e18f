"""What there is to stand on along a journey.

In: a `Journey`, and a `Probe` that casts rays down at the scene.
Out: `Ground`: the floor's height, and the flights of any jumps (`floor.find_ground`).
"""
