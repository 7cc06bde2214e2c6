import { Validations } from "aws-cdk-lib";
import type { IConstruct } from "constructs";

/** Excuses a construct and its children from rules of cdk-nag's AwsSolutions pack. The reasons go in the template. */
export function excuse(construct: IConstruct, reasons: Record<string, string>): void {
  for (const [rule, reason] of Object.entries(reasons)) {
    Validations.of(construct).acknowledge({ id: `AwsSolutions-${rule}`, reason });
  }
}
