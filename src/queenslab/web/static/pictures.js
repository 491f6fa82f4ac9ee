// A picture of a board, which may be pasted or dropped anywhere on the page, or chosen.

import { byId, complain, forPuzzle } from "./requests.js";

export function takePictures(maxBytes, onRead) {
  function read(files) {
    if (files.length > 1) {
      complain("Give one picture at a time.");
      return;
    }
    const [file] = files;
    if (file.size > maxBytes) {
      complain(`The picture has more than the limit of ${maxBytes.toLocaleString("en")} bytes.`);
      return;
    }
    complain("");
    forPuzzle.ask("Reading the picture", "picture", file, (reply) => {
      onRead(reply);
      const reader = new FileReader();
      reader.onload = () => (byId("picture").src = reader.result);
      reader.readAsDataURL(file);
    });
  }

  byId("choose").onclick = () => byId("file").click();
  byId("file").onchange = ({ target }) => {
    if (target.files.length) read(target.files);
    target.value = ""; // So that the same file can be chosen again.
  };

  // A phone has no key for pasting.
  byId("paste-picture").hidden = !navigator.clipboard?.read;
  byId("paste-picture").onclick = async () => {
    const items = await navigator.clipboard.read().catch(() => null);
    const item = items?.find(({ types }) => types.includes("image/png"));
    if (item) read([await item.getType("image/png")]);
    else complain(items ? "The clipboard holds no picture." : "The browser did not allow pasting. Choose the picture instead.");
  };

  document.onpaste = (event) => {
    const { files, types } = event.clipboardData;
    // Cells copied from a spreadsheet come as text and as a picture of it.
    const isText = types.includes("text/plain") && event.target.matches("textarea");
    if (!files.length || isText) return;
    event.preventDefault();
    read(files);
  };
  document.ondragover = (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  };
  document.ondrop = (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    read(event.dataTransfer.files);
  };
}
