// Validates each .glb in this folder, and plays it in three.js against what Blender showed.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";
import { AnimationMixer, LoopOnce, Matrix4, PropertyBinding, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const MOST = 0.001; // metres
const read = (name) => readFileSync(new URL(name, import.meta.url));

for (const { file, rate, feet, laps } of JSON.parse(read("expected.json"))) {
  const bytes = new Uint8Array(read(file));
  const errors = (await validator.validateBytes(bytes)).issues.numErrors;
  const { scene, animations } = await new GLTFLoader().parseAsync(bytes.buffer, "");
  const mixer = new AnimationMixer(scene);
  const action = mixer.clipAction(animations[0]).setLoop(LoopOnce);
  action.clampWhenFinished = true;
  const matrixAt = (name, time) => {
    action.reset().play();
    mixer.setTime(time);
    scene.updateMatrixWorld(true);
    return scene.getObjectByName(PropertyBinding.sanitizeNodeName(name)).matrixWorld.clone();
  };
  const placeOf = (matrix) => new Vector3().setFromMatrixPosition(matrix);

  const gaps = Object.entries(feet).flatMap(([name, places]) =>
    places.map(([x, y, z], frame) =>
      placeOf(matrixAt(name, frame / rate)).distanceTo(new Vector3(x, z, -y)),
    ),
  );
  const figures = { feet: Math.max(...gaps) };
  if (laps) {
    const lap = matrixAt("root", 0).invert().multiply(matrixAt("root", animations[0].duration));
    const round = Array(laps).fill(lap).reduce((total, each) => total.multiply(each), new Matrix4());
    figures.closing = placeOf(round).length();
  }
  const shown = Object.entries(figures).map(([name, gap]) => `${name} ${(1000 * gap).toFixed(3)} mm`);
  console.log(`${file}: ${errors} validator errors, ${shown.join(", ")}`);
  if (errors || !Object.values(figures).every((gap) => gap < MOST)) process.exitCode = 1;
}
