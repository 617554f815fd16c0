/** A long list, a page at a time. */

/** @import { Address } from "../frame/address.js" */
import { element } from "./elements.js";
import { quiet } from "./layout.js";
import { buttonLink } from "./links.js";
import { number } from "./wording.js";

/**
 * The items from `start` to before `end` are on the address's page, and `links` lead to the others.
 * @param {Address} address
 * @param {number} count
 * @param {number} pageSize
 */
export function paged(address, count, pageSize) {
  const last = Math.max(0, Math.ceil(count / pageSize) - 1);
  const page = Math.max(0, Math.min(address.page ?? 0, last));
  const start = page * pageSize;
  const end = Math.min(start + pageSize, count);
  const links = element(
    "nav",
    { class: "actions", "aria-label": "Pages" },
    page > 0 && buttonLink({ ...address, page: page - 1 }, "Previous"),
    page < last && buttonLink({ ...address, page: page + 1 }, "Next"),
    quiet(`${number(start + 1)} to ${number(end)} of ${number(count)}`),
  );
  return { start, end, links: last > 0 && links };
}
