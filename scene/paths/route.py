"""One character's walk along its path, worked out as far as it is needed."""

from functools import cached_property
from math import ceil, inf

import numpy as np
from bpy.types import Object, Scene

from ...core.body.measure import Body
from ...core.body.units import even_scale
from ...core.errors import FootfallError
from ...core.ground.mesh_index import Tile
from ...core.maths import quaternions as quat
from ...core.maths.arrays import Floats
from ...core.maths.signals import GRID, clamp, sample_rows, sample_spline
from ...core.maths.transforms import compose, transform_points
from ...core.paths import speed_profile
from ...core.paths.polyline import build_polyline
from ...core.paths.speed_profile import Itinerary, SpeedProfile
from ...core.settings import Setting, Settings
from ...core.settings.path import FACE_ANGLE, PATH_SPEED
from ...core.settings.steps import FOR_GROUND
from ..blender.fcurves import changing_channels
from ..ground.terrain import Terrain
from ..reading.motion_sources import lineage, moves
from ..reading.sampling import check_finite, keyed_matrices, sample
from ..reading.sliders import channel_of
from ..reading.units import units_of
from .options import PathOptions

SCALES = "scale", "delta_scale"
SPARE_TICKS = 4  # ticks worked out past the last frame, which the smoothing reads
LONGEST_WALK = 50_000  # the most ticks that a walk with an Arrive Frame may take


class Route:
    """Where a character is on its path at any frame, and which way it faces.

    Times are ticks from the Start Frame. Places are in legs, with the curve as it is at that frame.
    """

    def __init__(
        self,
        obj: Object,
        scene: Scene,
        body: Body,
        options: PathOptions,
        line: tuple[Floats, bool],
        terrain: Terrain,
        tiles: set[Tile],
    ) -> None:
        """`line` is from `read_line`. The ground tiles that are read are added to `tiles`."""
        self._obj, self._scene, self._body, self.options = obj, scene, body, options
        self._first = first = range(options.walk_start, options.walk_start + 1)
        matrix = keyed_matrices(obj, first)[0]
        self.units = units_of(obj, scene, body, matrix, options.walk_start)
        leg, self._scale = self.units.leg, even_scale(matrix)
        self._curve_at_start = self._matrices(options.curve, first)[0]
        points = transform_points(self._curve_at_start, line[0]) / leg
        self.polyline = build_polyline(
            points[:: -1 if options.reverse else 1], line[1], options.lane / leg, options.turn_back
        )
        self._departs = float(self.units.times(np.array(options.depart_frame)))
        self._climb: Floats | None = None
        self._points = self.polyline.points
        self._profile, self._profiled_to = SpeedProfile(np.empty(0), inf), -inf
        if terrain:
            self._lay_on_ground(terrain, tiles)

    def _lay_on_ground(self, terrain: Terrain, tiles: set[Tile]) -> None:
        """Find the floor under the polyline, and the stairs on it."""
        values = self._settings(self._first, FOR_GROUND)
        settings = Settings({each: float(values[each][0]) for each in values})
        probe = terrain.probe(self.units.leg, tiles)
        floor = speed_profile.find_floor(self.polyline, probe, settings)
        self._climb = self.options.stairs * speed_profile.find_climb(self.polyline, floor)
        if not moves(self.options.curve):  # or else it is on something that carries it
            self._points = np.vstack([self.polyline.points[:2], floor])

    @cached_property
    def itinerary(self) -> Itinerary:
        """The stretch of the polyline to walk, with its stops and all that slows the walk."""
        options, polyline, units = self.options, self.polyline, self.units
        start = options.start * polyline.length
        if polyline.closed:
            end = start + (options.laps or inf) * polyline.length
        else:
            end = max(options.end * polyline.length, start)
        stops = (
            (polyline.nearest(self._matrices(marker, self._first)[0, :3, 3] / units.leg), seconds)
            for marker, seconds in options.stops
        )
        return Itinerary(
            polyline,
            start,
            end,
            tuple((place, seconds / units.tick) for place, seconds in stops),
            speed_profile.WALKING * units.tick / options.ease,
            options.standing_start,
            options.corners,
            self._climb,
        )

    @property
    def arrival(self) -> float:
        """The frame on which the walk comes to rest, or infinity if that is not yet worked out."""
        return self.options.depart_frame + float(self.units.rows(np.array(self._duration)))

    def places(self, frames: range) -> Floats:
        """The character's (frames, 3) positions in the world."""
        carried = self._carried(frames)
        return transform_points(carried, self._places(self._times(frames), frames[-1]))

    def matrices(self, last: int, faced: "Route | None") -> Floats:
        """The armature's world matrices from the Start Frame to `last`.

        `faced` is the route of the character that it faces, if that one has a route.
        """
        units, frame = self.units, self._body.frame
        frames = range(self.options.walk_start, last + 1)
        longer = range(frames.start, frames.stop + units.frames(SPARE_TICKS))
        times = np.arange(-2, (self._times(frames)[-1] + SPARE_TICKS) / GRID - 1) * GRID
        rows = np.maximum(units.rows(times), 0)
        if face := self.options.face:
            there = faced.places(longer) if faced else self._matrices(face, longer)[:, :3, 3]
            there = transform_points(np.linalg.inv(self._carried(longer)), there)
            east, north, _ = (sample_rows(there, rows) - self._places(times, longer[-1])).T
            yaw = np.arctan2(north, east)
        else:
            distances = self._distances(times, longer[-1])
            yaw = np.unwrap(self.polyline.at(self.polyline.heading, distances))
        angle = -sample_rows(self._settings(longer, (FACE_ANGLE,))[FACE_ANGLE], rows)
        if face:
            yaw = speed_profile.turn_to_face(yaw + angle)
        else:
            yaw = yaw + speed_profile.turn_to_face(angle)
        turn = quat.about_axis(2, sample_spline(yaw, times[0], self._times(frames)))
        scale = np.full((1, 3), self._scale)
        if any(changing_channels(each, SCALES) for each in lineage(self._obj)):
            scale = np.linalg.norm(keyed_matrices(self._obj, frames)[:, :3, :3], axis=1)
        standing = np.linalg.inv(compose(frame.origin[None], frame.rotation[None])[0])
        sized = compose(0 * scale, quat.IDENTITY[None], scale)
        sized[:, :3, 3] = frame.origin * (1 - scale)  # about its feet
        walked = compose(self._places(self._times(frames), longer[-1]), turn)
        matrices = self._carried(frames) @ walked @ standing @ sized
        check_finite(matrices, frames, "a path or a speed")
        return matrices

    @property
    def _duration(self) -> float:
        return self._profile.arrival * self._profile.stretch

    def _times(self, frames: range) -> Floats:
        return self.units.times(np.arange(frames.start, frames.stop, dtype=float))

    def _places(self, times: Floats, last: int) -> Floats:
        return self.polyline.at(self._points, self._distances(times, last)).T * self.units.leg

    def _distances(self, times: Floats, last: int) -> Floats:
        """The distance along the polyline at these times, profiling to frame `last` if need be."""
        if last > self._profiled_to and self._profile.arrival == inf:
            by_frame = self.options.arrive_frame
            self._profile = self._at_speed(last) if by_frame is None else self._to_arrive(by_frame)
            self._profiled_to = last
        return self._profile.at(times - self._departs)

    def _at_speed(self, last: int) -> SpeedProfile:
        units, first = self.units, self.options.depart_frame
        frames = range(first, max(last, first) + units.frames(SPARE_TICKS))
        speeds = units.speed(self._settings(frames, (PATH_SPEED,))[PATH_SPEED])
        check_finite(speeds, frames, "a path speed")
        rows = np.arange(0, len(frames) - 1, float(units.rows(np.array(GRID))))
        return speed_profile.profile_at_speed(self.itinerary, sample_rows(speeds, rows).tolist())

    def _to_arrive(self, frame: int) -> SpeedProfile:
        units, itinerary = self.units, self.itinerary
        allowed = float(units.times(np.array(frame))) - self._departs
        fastest = float(units.speed(PATH_SPEED.maximum))
        if itinerary.end == inf:
            raise FootfallError("goes round for ever, and so cannot arrive. Set its Laps.")
        if max(allowed, (itinerary.end - itinerary.start) / fastest) > LONGEST_WALK:
            raise FootfallError("would take hours to arrive. Lower its Arrive Frame or its Laps.")
        profile = speed_profile.profile_to_arrive(itinerary, allowed, fastest)
        if profile.arrival * profile.stretch > allowed + GRID / 2:
            soonest = self.options.depart_frame + ceil(units.rows(np.array(profile.arrival)))
            raise FootfallError(
                f"cannot arrive by frame {frame}. Give it until frame {soonest}, or a shorter path."
            )
        return profile

    def _carried(self, frames: range) -> Floats:
        """The matrices by which the curve has moved since the Start Frame."""
        if not moves(self.options.curve):
            return np.eye(4)[None]
        return self._matrices(self.options.curve, frames) @ np.linalg.pinv(self._curve_at_start)

    def _matrices(self, obj: Object, frames: range) -> Floats:
        return sample(obj, "", self._scene, frames, ()).matrices[:, 0]

    def _settings(self, frames: range, settings: tuple[Setting, ...]) -> dict[Setting, Floats]:
        still = self.options.sliders
        keyed = [channel_of(each) for each in settings if each not in still]
        values = sample(self._obj, "", self._scene, frames, keyed).values if keyed else {}
        return {
            each: np.full(len(frames), still[each])
            if each in still
            else clamp(values[channel_of(each)], each.minimum, each.maximum)
            for each in settings
        }
