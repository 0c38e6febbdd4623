"""Reads exports back with tools that we did not write: Khronos's glTF validator, assimp for BVH and SMD, and Autodesk's FBX SDK.

Usage: FBX2GLTF=PROGRAM check_exports.py GANIVIEW_CLI SAMPLES
"""

import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

Vector = list[float]
TOLERANCE = 0.001
VALIDATED = [
    "fox/Hostage2_layers.mtar",
    "fox/Hostage2Mob_layers.mtar fox/sna0_main0_def.fmdl fox/sna0_face0_cov.fmdl",
    "fox/ih_sheep_quest.fpk",
    "fox/Huey2_facial.mtar",
    "fox/TppHeliEast_layers.mtar",
    "fox/mtbs_door006_door002_ev.mtar",
    "constructed/pes_body.mtar",
    "cryengine/CopyPasteBugs+ActionGameContestProject/Assets/objects/Characters/Panda/panda.cdf",
    "cryengine/bharatgudihal+snowglobocolypse",
    *(f"renderware/{name}" for name in ("sdk_clobsterwalk.anm", "sdk_hanim4_type2.anm", "sdk_scene.rws")),
    *(f"renderware/{name}" for name in ("sdk_tunnel.uva", "gta_haiti_anim.dff", "shadow_switchon.uva")),
]
# A game or a file, and a model to export at rest with its textures.
AT_REST = [
    *(("install/MGS_TPP", name) for name in ("stk0_main0_def", "mbt0_main0_def", "hw03_brlh0_def")),
    ("install/METAL GEAR SURVIVE", "whm1_main0_def"),
    ("install/Metal Gear Solid Ground Zeroes", "uss0_main0_def"),
    ("install/eFootball PES 2021", "so_tvcam_crew_a"),
]
# Files, and the flags that make a scene of them: a prop with its own clip, several clips with a partner, and a model at rest.
SCENES = [
    (
        "fox/BossQuiet2_layers.mtar fox/EQP_WP_Quiet_sr_010.mtar fox/sr02_main1_aw0.fmdl dictionaries/mtar_dictionary.txt",
        "--clip qui0non_q_rdy_rld --hold sr02_main1_aw0 --with sr02qui_q_rdy_rld",
    ),
    (
        "fox/BossQuiet2_layers.mtar fox/sr02_main1_aw0.fmdl dictionaries/mtar_dictionary.txt",
        "--filter cry --with enemnon_q_ene_lok_idl_l --hold sr02_main1_aw0@left",
    ),
    ("fox/sna0_main0_def.fmdl fox/sr02_main1_aw0.fmdl", "--model sna0_main0_def --hold sr02_main1_aw0"),
    ("cryengine/Tiger6201+fps-test-project", "--clip jog_fwd_3p --hold defaultweapon@weapon"),
]
# Files, and flags for what else an FBX file can hold: many takes, textures, rigid parts, no mesh, and a sequence.
FBX_KINDS = [
    ("fox/Goat_layers.mtar", "--all"),
    ("install/MGS_TPP", "--model stk0_main0_def"),
    ("cryengine/CopyPasteBugs+ActionGameContestProject/Assets/objects/Characters/Panda/panda.cdf", "--clip 0"),
    ("renderware/gta_haiti_anim.dff", "--model gta_haiti_anim"),
    ("fox/TppRat_layers.mtar", "--clip 0 --no-mesh"),
    ("mannequin/patrol fox/Parasite2_layers.mtar dictionaries/mtar_dictionary.txt", "--sequence"),
]
# A file, a clip and a frame.
READ_BACK = [("fox/player2_online.mtar", 11, 7), ("fox/BuddyPuppy_layers.mtar", 9, 40), ("renderware/sdk_clobsterwalk.anm", 0, 12)]


def run(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def cross(a: Vector, b: Vector) -> Vector:
    return [a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3] for i in range(3)]


def rotate(rotation: Vector, point: Vector) -> Vector:
    twice = [2 * part for part in cross(rotation, point)]
    return [p + rotation[3] * t + c for p, t, c in zip(point, twice, cross(rotation, twice))]


def joints_by_assimp(path: Path, frame: int) -> dict[str, Vector]:
    dump = path.with_suffix(".assxml")
    run("assimp", "dump", path, dump, "-r")
    scene = ElementTree.parse(dump)

    def key(channel: ElementTree.Element, tag: str) -> Vector:
        keys = list(channel.iter(tag))
        return [float(word) for word in (keys[min(frame, len(keys) - 1)].text or "").split()]

    local = {c.attrib["node"]: (key(c, "RotationKey"), key(c, "PositionKey")) for c in scene.iter("NodeAnim")}
    parents = {child.attrib["name"]: node.attrib["name"] for node in scene.iter("Node") for child in node.findall("NodeList/Node")}

    def position(name: str) -> Vector:
        point = [0.0, 0.0, 0.0]
        while name in local:
            rotation, offset = local[name]
            point, name = [a + b for a, b in zip(rotate(rotation, point), offset)], parents.get(name, "")
        return point

    return {name: position(name) for name in local}


def contents(glb: Path) -> dict[str, int]:
    data = glb.read_bytes()
    gltf: Any = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    primitives = [primitive for mesh in gltf.get("meshes", []) for primitive in mesh["primitives"]]
    return {
        "animations": len(gltf.get("animations", [])),
        "triangles": sum(gltf["accessors"][primitive["indices"]]["count"] // 3 for primitive in primitives),
        # FBX2glTF gives an image that the SDK did not unpack a placeholder, which has no buffer view.
        "images": sum("bufferView" in image for image in gltf.get("images", [])),
    }


def check_fbx(cli: str, samples: Path, scratch: Path) -> None:
    """The SDK reads a file that it dislikes as an empty scene, so what it finds is compared with our glTF."""
    for number, (names, flags) in enumerate(SCENES + FBX_KINDS):
        fbx, ours, back = (scratch / f"sdk{number}{ending}" for ending in (".fbx", ".glb", "-back.glb"))
        for out in (fbx, ours):
            run(cli, "export", *(samples / name for name in names.split()), *flags.split(), "--preset", "unreal", "--out", out)
        run(os.environ["FBX2GLTF"], "--binary", "--input", fbx, "--output", back.with_suffix(""))
        run("node", Path(__file__).with_name("validate-gltf.js"), ours)
        if contents(back) != contents(ours):
            sys.exit(f"{names} {flags}: the SDK finds {contents(back)}, and not {contents(ours)}")
    print(f"{len(SCENES + FBX_KINDS)} FBX files are read whole")


def main(cli: str, samples: Path, scratch: Path) -> int:
    for number, names in enumerate(VALIDATED):
        for out in (f"{number}", f"{number}.glb"):
            run(cli, "export", *(samples / name for name in names.split()), "--all", "--out", scratch / out)
    for game, model in AT_REST:
        run(cli, "export", samples / game, "--model", model, "--out", scratch / f"{model}.glb")
    for number, (names, flags) in enumerate(SCENES):
        run(cli, "export", *(samples / name for name in names.split()), *flags.split(), "--out", scratch / f"scene{number}.glb")
    files = sorted(scratch.rglob("*.glb"))
    run("node", Path(__file__).with_name("validate-gltf.js"), *files)
    print(f"{len(files)} glTF files are valid")
    check_fbx(cli, samples, scratch)

    gaps = []
    for name, clip, frame in READ_BACK:
        pose: Any = json.loads(run(cli, "pose", samples / name, "--clip", clip, "--frame", frame, "--root", "origin", "--json"))
        for extension in ("bvh", "smd"):
            path = scratch / f"{Path(name).stem}.{extension}"
            run(cli, "export", samples / name, "--clip", clip, "--out", path)
            joints = joints_by_assimp(path, frame)
            gaps.append(max(math.dist(joints[bone["name"]], bone["position"]) for bone in pose["bones"]))
            print(f"{path.name}: joints within {gaps[-1] * 1000:.3f} mm")
    return int(max(gaps) > TOLERANCE)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(sys.argv[1], Path(sys.argv[2]), Path(folder)))
