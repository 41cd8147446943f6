package dev.docket.simulation.agent;

import static org.springframework.asm.Opcodes.ASM9;
import static org.springframework.asm.Opcodes.INVOKESTATIC;
import static org.springframework.asm.Opcodes.MONITORENTER;
import static org.springframework.asm.Opcodes.MONITOREXIT;

import org.springframework.asm.ClassVisitor;
import org.springframework.asm.MethodVisitor;

/**
 * Keeps a class's monitors real, because the JVM's own threads use it too, and has no thread
 * preempted within one.
 */
final class MonitorPinner extends ClassVisitor {
  MonitorPinner(ClassVisitor next) {
    super(ASM9, next);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    return new MethodVisitor(
        ASM9, super.visitMethod(access, name, descriptor, signature, exceptions)) {
      @Override
      public void visitInsn(int opcode) {
        if (opcode == MONITORENTER || opcode == MONITOREXIT) {
          String method = opcode == MONITORENTER ? "pin" : "unpin";
          super.visitMethodInsn(INVOKESTATIC, MonitorReplacer.MONITORS, method, "()V", false);
        }
        super.visitInsn(opcode);
      }
    };
  }
}
