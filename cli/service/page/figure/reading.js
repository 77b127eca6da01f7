// From a file to a figure. The service reads it.

import { MAX_FILE_MEBIBYTES, fitsRequest, inBase64 } from "../files.js";
import { doubtsIn } from "./doubts.js";
import { frameAround } from "./frame.js";
import { MAX_PICTURE_MEBIBYTES, isTooLarge, pictureIn, prepared } from "./photo.js";

const exactly = (value) => (typeof value === "bigint" ? String(value) : value);

export const frameOfDrawing = ({ segments, y_down }) =>
  frameAround(
    segments.flatMap((segment) => [segment.slice(0, 2), segment.slice(2)]),
    !y_down,
  );

/** `{ content, picture }` for a file, where `picture` is there if it is one; or `{ error }`. */
export async function unpack(file) {
  const tooLarge = {
    error:
      `the page takes files of up to ${MAX_FILE_MEBIBYTES} MiB, and pictures of up to ` +
      `${MAX_PICTURE_MEBIBYTES} MiB. Use flipwise triangles for this one`,
  };
  if (file.size > MAX_PICTURE_MEBIBYTES * 2 ** 20) return tooLarge;
  const content = await inBase64(file);
  if (content === null) return { error: "this cannot be read as a file" };
  const image = await pictureIn(content);
  if (!image) return fitsRequest(file) ? { content } : tooLarge;
  if (isTooLarge(image))
    return { error: `a picture of ${image.width} by ${image.height} pixels is too large: crop it` };
  return prepared(file, content, image);
}

/** A picture with no lines yet. */
export const tracing = (name, picture) => ({
  name,
  segments: [],
  numbers: [],
  frame: frameAround([[0, 0], picture.size], false),
  picture,
});

/** The figure that a reply has read, ready to edit, or null if it has no coordinates. */
export function editable(name, reply, picture) {
  const { drawing } = reply;
  if (!drawing.figure) return null;
  const { segments, numbers = [], tolerance } = drawing.figure;
  return {
    ...(picture ? tracing(name, picture) : { name, frame: frameOfDrawing(drawing) }),
    tolerance,
    segments: segments.map((segment) => segment.map(exactly)),
    numbers: numbers.map(({ at, value }) => ({ at: at.map(exactly), value: String(value) })),
    doubts: doubtsIn(reply),
  };
}
