// Comlink transfers only an error's message. This handler also keeps a `UserError`'s class and fields.
import { transferHandlers } from "comlink";
import {
  InputError,
  type InputProblem,
  ResourceError,
  toError,
  UserError,
} from "../model/errors.ts";

type SerializedError =
  | { kind: UserError["kind"]; problem: InputProblem }
  | { kind: "other"; name: string; message: string };

const defaultHandler = transferHandlers.get("throw");
if (defaultHandler) {
  transferHandlers.set("throw", {
    canHandle: defaultHandler.canHandle,
    serialize(thrown): [SerializedError, []] {
      const error = toError((thrown as { value: unknown }).value);
      return error instanceof UserError
        ? [{ kind: error.kind, problem: error.problem }, []]
        : [{ kind: "other", name: error.name, message: error.message }, []];
    },
    deserialize(value) {
      const error = value as SerializedError;
      if (error.kind === "other")
        throw Object.assign(new Error(error.message), { name: error.name });
      throw new (error.kind === "input" ? InputError : ResourceError)(error.problem);
    },
  });
}
