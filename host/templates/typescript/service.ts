import { ServiceError, type Integer } from "#paddock";

/** Greets people, and counts the greetings. */
export default class TemplateNameService {
  #greetings = 0;

  /**
   * Greets someone by name.
   * @param name Who to greet.
   */
  toGreet(name: string): string {
    if (name.trim() === "") throw ServiceError.invalid("the name is empty");
    this.#greetings += 1;
    return `Hello, ${name}!`;
  }

  /**
   * Says how many greetings there have been.
   * @hint readOnly
   */
  toCountGreetings(): Integer {
    return this.#greetings;
  }
}
