// What may be typed as a number: the forms that `flipwise triangles` reads.

const ARABIC = /^[-+]?(\d+ ?\/ ?0*[1-9]\d*|(\d+\.?\d*|\.\d+)(e[-+]?0*([1-3]?\d?\d|400))?)$/i;
const ROMAN = /^[-+]?(?=[A-Z])M{0,3}(CM|CD|D?C{0,4})(XC|XL|L?X{0,4})(IX|IV|V?I{0,4})$/i;

export function isNumber(value) {
  const text = String(value)
    .replace(/[\u2160-\u217f\uff01-\uff5e]/g, (sign) => sign.normalize("NFKC"))
    .replace(/[−–—]/g, "-")
    .replaceAll("⁄", "/");
  return ARABIC.test(text) || ROMAN.test(text);
}

export const notANumber = (text) => `“${text}” is not a number such as 8, −3, 2.5, 1/3 or XIV`;
