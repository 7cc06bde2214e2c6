/** Names come from users' files, and a control character in one would be a command to the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}
