// Files that the user chooses, drops or pastes.

export const MAX_FILE_MEBIBYTES = 5; // in Base64, this still fits the service's limit on a request

export const fitsRequest = (file) => file.size <= MAX_FILE_MEBIBYTES * 2 ** 20;

/** A file's content in Base64, or null if it cannot be read, as a folder cannot. */
export function inBase64(file) {
  return new Promise((resolve) => {
    const reader = Object.assign(new FileReader(), { onerror: () => resolve(null) });
    reader.onload = () => resolve(reader.result.split(";base64,")[1] ?? "");
    reader.readAsDataURL(file);
  });
}

export function onFileChosen(input, action) {
  input.addEventListener("change", () => {
    if (input.files.length) action(input.files[0]);
    input.value = ""; // so that the same file can be chosen again once it is mended
  });
}
