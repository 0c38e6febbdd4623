#!/usr/bin/env bash
# Builds the release archive for this platform into dist/. On Windows, run it in Git Bash.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo build --locked --release
built="${CARGO_TARGET_DIR:-target}/release"
version=$("$built/ganiview-cli" --version | tr -d '\r' | cut -d ' ' -f 2)
host=$(rustc --print host-tuple)
name="ganiview-$version-$host"
folder="dist/$name"
rm -rf "$folder" "$folder.zip"
mkdir -p "$folder"
cp -R README.md LICENSE-APACHE LICENSE-MIT docs "$folder"

case "$host" in
*windows*)
    cp "$built/ganiview.exe" "$built/ganiview-cli.exe" "$folder"
    powershell -NoProfile -Command "Compress-Archive -Path '$folder' -DestinationPath '$folder.zip'"
    ;;
*apple*)
    bundle="$folder/Ganiview.app/Contents"
    mkdir -p "$bundle/MacOS" "$bundle/Resources"
    cp "$built/ganiview" "$bundle/MacOS"
    cp "$built/ganiview-cli" "$folder"
    sed "s/@VERSION@/$version/" packaging/Info.plist >"$bundle/Info.plist"
    sips -s format icns assets/icon.png --out "$bundle/Resources/ganiview.icns"
    codesign --force --sign - "$folder/Ganiview.app"
    ditto -c -k --keepParent "$folder" "$folder.zip"
    ;;
*)
    # Laid out like ~/.local, to be copied there.
    install -D -t "$folder/bin" "$built/ganiview" "$built/ganiview-cli"
    install -D -m 644 packaging/ganiview.desktop "$folder/share/applications/ganiview.desktop"
    install -D -m 644 packaging/ganiview-mime.xml "$folder/share/mime/packages/ganiview.xml"
    install -D -m 644 assets/icon.svg "$folder/share/icons/hicolor/scalable/apps/ganiview.svg"
    tar -C dist -czf "$folder.tar.gz" "$name"
    ;;
esac
rm -rf "$folder"
ls dist
